"""The engine's settings and the tuning constants that weigh its evidence.

Distances are in grid cells, colours in levels of 255, and evidence in log-odds for "person". A prior is MAP-EM's
beta as a share of the sample count. The weights come from a stochastic search, which docs/quality.md describes.
The perceptrons are trained on what these settings produce, so a large change calls for packaging/training.
"""

from dataclasses import asdict, dataclass, replace
from functools import cached_property
from typing import Literal, get_args

import numpy as np

Update = Literal["constrained", "full", "adaptive"]


@dataclass(frozen=True)
class Config:
    # The choices of Yu et al., and what is added to them
    person_network: bool = True  # otherwise faces alone say where people are
    anchored: bool = True  # without a network: every detected face votes, not only the first
    tracking: bool = True
    update: Update = "adaptive"  # colours after the cut: fixed, learnt freely, or under `colour_prior`
    rounds: int = 1  # of track, cut and update

    # Mixtures
    person_components: int = 12
    room_components: int = 20
    track_iterations: int = 1
    track_prior: float = 0.16  # on position and shape, while tracking
    weight_prior: float = 3.0  # on the weights, while tracking
    widening: float = 4.0  # of the spatial covariances, for tracking's first E-step
    space_prior: float = 0.091  # on position and shape, after the cut
    colour_prior: float = 4.2
    space_noise: float = 10.0  # variances below which no component shrinks
    colour_noise: float = 20.0
    teach_person: float = 1.5  # other evidence from which a cell may teach the person's mixture
    teach_room: float = -1.6  # and below which it may teach the room's
    surely_room: float = -1.6  # and below which it does so even against the cut

    # The data term
    colour_weight: float = 0.67  # of the mixtures' log-odds
    colour_limit: float = 2.8  # on them, once weighted
    vote_weight: float = 0.95  # of the scout's belief
    mask_weight: float = 0.45  # of the last matte
    room_for: float = 10.0  # the most that a cell earns by differing from the remembered room
    room_against: float = 6.7  # the most that it loses by matching
    bias: float = -0.087
    settled: float = 0.9  # evidence from which a cell inside the last edge keeps its label; more would risk holes
    settled_outside: float = 3.0
    unsettled: float = 5.0  # what a cell outside needs beyond that, if it has just changed
    open_limit: float = 8.0  # evidence from which neither the mixtures nor the judge are asked
    judged: bool = True  # a perceptron has the last word, in place of the plain sum
    judge_weight: float = 1.3
    judge_bias: float = 0.5

    # The cut
    smoothness: float = 1.6  # lambda
    contrast: float = 2.7  # sigma, in mean differences between neighbours
    certain: float = 2.0  # evidence from which a cell stays out of the graph

    # Votes
    vote_limit: float = 4.1
    vote_floor: float = 6.0  # the limit for votes against
    vote_keep: float = 0.92  # the share that outlasts a thirtieth of a second
    prior_vote: float = -1.7  # the belief where there are no votes
    inside_vote: float = 1.5  # and inside the last matte, while the outline is calm
    calm_speed: float = 1.3  # of the outline, in a thirtieth of a second
    prior_weight: float = 0.12  # its weight, beside 1 for a run of the fine network
    quick_vote: float = 0.9  # the weight of the quick network
    survey_vote: float = 0.3  # and of a survey of the whole picture
    beyond_vote: float = 1.0  # against what lies beyond the crop on one person
    parting_vote: float = 3.0  # of a close-up of two heads, on what lies between them
    hat_vote: float = 0.1  # what is left of a vote against something that is shown on top of a head

    # When and where the networks run
    resting_budget: float = 0.12  # about milliseconds a frame
    moving_budget: float = 0.8
    resting_speed: float = 0.45  # of the outline in a thirtieth of a second, up to which the first budget applies
    full_speed: float = 1.5  # and from which the second does
    upheaval: float = 0.55  # share of the people that looks new, from which all votes are void
    tight_margin: float = 0.039  # of the people's size
    tight_width: float = 0.89  # the least, in heights of the people: a narrower crop would lose shoulders for good
    head_room: float = 1.3  # face sizes above a face that crops take in: a hat that is left out would stay lost
    crop_margin: float = 0.097  # of the loose crop
    head_crop: float = 1.14  # the side of the crop on one person, in heights of the people

    # What a face votes for without a network, beside the definite head and the definite room round it
    body_vote: float = 4.5  # for the chest
    likely_vote: float = 1.0  # for the rest of the usual figure
    far_vote: float = 2.5  # against what lies far beside the body

    # Motion. Each `noise` factor multiplies the sensor's measured noise.
    likeness_scale: float = 7.3  # the change of colour that halves what is remembered of a cell
    noise_allowance: float = 0.99
    still_difference: float = 3.0  # a cell that changed less stays put under a slow flow
    still_noise: float = 2.0
    fast_flow: float = 1.0
    flow_favour: float = 1.2  # noise by which the flow may explain a cell worse, and still carry it
    shake: float = 0.1  # the room's motion from which the camera is taken to move

    # Coasting: a frame that hardly differs from the last one to be cut keeps that cut
    longest_coast: float = 0.26  # seconds
    coast_motion: float = 3.0  # the people's motion from which every frame is cut
    still_likeness: float = 0.63  # of the band, from which the edge too is kept
    drift_difference: float = 40.0
    drift_cells: int = 240  # how many may differ by that much, or fewer by more
    drift_noise: float = 6.0
    trail_match: float = 35.0  # the difference within which a changed cell inside the people may be the room
    trail_cells: int = 20  # so many such cells call for a cut and a network

    # Recognising the remembered room
    room_match: float = 2.0  # deviations that part "the same" from "different"
    room_noise: float = 1.4  # the deviation's fixed part
    room_sensor_noise: float = 0.26
    room_relative_noise: float = 0.041  # its part that grows with brightness
    deepest_shadow: float = 0.64
    lifted_shadow: float = 1.51  # the room may have been learnt with the person's shadow on it
    shadow_cost: float = 0.027  # of a change of brightness, beside 1 for a change of hue
    room_trust: float = 1.0  # the most that it gets. With none it stands down for good
    upset_limit: float = 0.25  # share of the room that differs, at which the memory stands down

    # Learning the room. Rates are for one lesson, of which there are up to fifteen a second.
    room_judged: float = 0.3  # the weight of the data term, beside 1 for the belief
    room_gain: float = 0.047  # support won for each unit of belief that a cell is room
    room_covered_gain: float = 0.013  # the same inside the matte
    room_doubt: float = 0.02  # support lost for each unit that it is a person
    room_hidden_doubt: float = 0.12  # the same outside the matte, where that support may be all that hides a hat
    room_forget: float = 0.11  # support lost when the uncovered room has changed
    room_rate: float = 0.11
    room_variance_rate: float = 0.19
    room_calming: float = 0.01  # the slower rate at which a screen is trusted again after a quiet picture
    room_spread: float = 0.49  # how fully a cell's own restlessness, as on a screen, excuses its changes
    room_contagion: float = 0.76  # the share of it that passes to a cell between two restless ones
    false_alarm: float = -3.6  # the belief below which a change always counts as restlessness
    left_behind: float = 29.0  # belief won by staying put, for each cell that the people move
    left_behind_limit: float = 5.3
    room_texture: float = 18.0  # the gradient from which staying put is fully visible

    # Islands, by their mean evidence
    faceless_backing: float = 2.1  # for a body whose face is not seen
    limb_novelty: float = 0.94  # for a hand: new to the room, and not disbelieved
    limb_belief: float = -0.55

    # Holes in the people, by the most cells of one that is filled
    hole: int = 6  # zero turns the filling off
    head_hole: int = 30

    # The edge
    edge_blur: float = 1.2  # of the labels, which gives the band
    edge_detail: float = 0.24  # a pixel's deviation from its cell's alpha
    edge_support: float = 0.43  # from which the room counts as known
    edge_depth: float = 2.3  # how far from the outline F and B are sampled
    edge_noise: float = 4.6  # their deviation, which also grows with the next three
    edge_sensor_noise: float = 0.78
    edge_texture: float = 1.5
    edge_misfit: float = 0.45
    edge_clip: float = 0.034  # alpha this near to 0 or 1 becomes it

    @cached_property
    def numbers(self) -> np.ndarray:
        """The numeric fields for kernels, as an array of one float32 record: numba is slow to accept a bare record."""
        values = {name: value for name, value in asdict(self).items() if not isinstance(value, str)}
        return np.array([tuple(values.values())], [(name, np.float32) for name in values])

    def __post_init__(self) -> None:
        if self.update not in get_args(Update):
            raise ValueError(f"update must be one of {', '.join(get_args(Update))}, not {self.update!r}")
        if self.rounds < 1:
            raise ValueError(f"rounds must be 1 or more, not {self.rounds}")


AUTO = Config()
# Without a network the mixtures and the cut have to decide more.
CLASSIC = replace(
    AUTO,
    person_network=False,
    room_judged=0.0,
    judged=False,
    settled=1.0,
    settled_outside=1.0,
    unsettled=0.0,
    open_limit=9.0,
    certain=3.0,
    colour_noise=12.0,
    colour_weight=0.75,
    colour_limit=6.0,
    teach_person=2.0,
    teach_room=-0.7,
    surely_room=-1.9,
    smoothness=3.4,
    contrast=4.0,
    vote_weight=1.1,
    prior_vote=-0.25,
    mask_weight=0.7,
    room_for=9.0,
    left_behind_limit=2.5,
    vote_limit=5.5,
    vote_floor=9.2,
    bias=0.2,
    room_against=4.6,
    room_doubt=0.034,
    room_hidden_doubt=0.034,
    room_gain=0.038,
    room_noise=2.1,
    room_relative_noise=0.025,
    longest_coast=0.19,
)
# The first paper with nothing but its start from a face: no votes, room memory, last matte or coasting.
PAPER = replace(
    CLASSIC,
    anchored=False,
    update="constrained",
    teach_person=-100.0,
    teach_room=100.0,
    surely_room=-100.0,
    colour_weight=1.0,
    colour_limit=100.0,
    vote_keep=0.0,
    mask_weight=0.0,
    room_trust=0.0,
    bias=0.0,
    settled=100.0,
    settled_outside=100.0,
    smoothness=12.0,
    track_iterations=2,
    certain=100.0,
    open_limit=200.0,
    prior_vote=0.0,
    inside_vote=0.0,
    upheaval=1.0,
    longest_coast=0.0,
    hole=0,
)
DEFAULTS = {"auto": AUTO, "classic": CLASSIC}
