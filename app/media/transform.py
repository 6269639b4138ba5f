"""Passing every frame of a file through a function, into new files. Decoding, the function and encoding overlap."""

import threading
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from itertools import combinations
from pathlib import Path
from typing import Any

import av
from tqdm import tqdm

from app.media.files import FileError, is_same_file, replacing, writing
from app.media.pictures import PICTURE_ENDINGS, kind_of, read_picture, write_picture
from app.media.video import VideoReader
from app.media.writer import VIDEO_FORMATS, Timing, VideoWriter
from core.yuv import Picture, as_bgr

Transform = Callable[[Any, float], Sequence[Picture]]

FRAMES_AHEAD = 4

tqdm.set_lock(threading.RLock())  # its own lock starts a helper process, which in the bundle is Greenroom again


def transform_file(source: Path, targets: Sequence[Path], transform: Transform, yuv: bool = False) -> None:
    """Call `transform(frame, seconds)` on each upright BGR frame of a video, in order, or once on a still picture.

    It returns a new BGR or grey uint8 picture, of any size, for each target. With `yuv`, a frame that is stored as YUV
    may come as a `Yuv`, and one in the range of video may go back. A video keeps its timing, and the first target gets
    its sound. No target changes until all are complete. Raises `UserError`.
    """
    kind = kind_of(source)
    try:
        reader = None if kind == "still" else VideoReader(source, exact=True)
    except FileError as error:
        if kind == "animation":  # Pillow reads more of them than FFmpeg does
            raise FileError(source, "is an animation that cannot be read as a video: convert it to GIF") from error
        raise
    _check_targets(source, targets, kind)
    with ExitStack() as stack:
        drafts = {target: stack.enter_context(replacing(target)) for target in targets}
        if reader:
            _transform_video(stack.enter_context(reader), drafts, transform, yuv)
            return
        for target, picture in zip(targets, transform(read_picture(source), 0.0), strict=True):
            with writing(target, ValueError, RuntimeError):
                write_picture(drafts[target], as_bgr(picture))


def _check_targets(source: Path, targets: Sequence[Path], kind: str) -> None:
    for earlier, target in combinations([source, *targets], 2):
        if is_same_file(earlier, target):
            raise FileError(target, f"is {'the input' if earlier is source else 'named twice'}: choose another name")
    noun, endings = ("still picture", PICTURE_ENDINGS) if kind == "still" else ("video", VIDEO_FORMATS)
    for target in targets:
        if target.suffix.lower() not in endings:
            raise FileError(target, f"cannot hold a {noun}: end its name in one of {' '.join(endings)}")


def _transform_video(reader: VideoReader, drafts: dict[Path, Path], transform: Transform, yuv: bool) -> None:
    with ExitStack() as stack:
        writers: dict[Path, VideoWriter] = {}
        for target, draft in drafts.items():
            with writing(target, av.FFmpegError):
                writers[target] = stack.enter_context(closing(VideoWriter(draft, reader, with_sound=not writers)))
        frames = stack.enter_context(closing(_ahead(_timed_frames(reader, yuv))))
        results = ((transform(frame, seconds), timing) for frame, seconds, timing in frames)
        finished = stack.enter_context(closing(_ahead(results)))
        progress = stack.enter_context(tqdm(total=reader.frame_count, unit=" frames", disable=None))
        for pictures, timing in finished:
            for (target, writer), picture in zip(writers.items(), pictures, strict=True):
                with writing(target, av.FFmpegError):
                    writer.write(picture, timing)
            progress.update()
        progress.total = progress.n  # some files only let it be estimated
        for target, writer in writers.items():
            with writing(target, av.FFmpegError):
                writer.finish()


def _timed_frames(reader: VideoReader, yuv: bool) -> Iterator[tuple[Picture, float, Timing]]:
    convert = reader.to_picture if yuv else reader.to_bgr
    for frame in reader.decode():
        yield convert(frame), reader.seconds(frame), Timing(frame.pts or 0, frame.duration)


def _ahead[Item](items: Iterator[Item]) -> Generator[Item]:
    """The same items, and the same error, but made a few ahead on a thread of their own."""
    worker = ThreadPoolExecutor(1, "transform")
    try:
        pending = deque(worker.submit(next, items, None) for _ in range(FRAMES_AHEAD))
        while (item := pending.popleft().result()) is not None:
            pending.append(worker.submit(next, items, None))
            yield item
    finally:
        worker.shutdown(cancel_futures=True)
