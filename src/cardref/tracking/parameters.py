"""The parameters of the model. docs/design.md says where they come from."""

MISREAD = 1.5e-4
"""The probability that a rank is wrong, however sure the reader is of it."""
OVERCONFIDENCE = 3.0
"""How much more often a reading is wrong than the reader says."""
MISREAD_COURT = 5e-5
"""The same for a jack, queen or king that is taken for another of them."""
MISREAD_SUIT = 0.005
"""The same for a suit that is taken for the other of its colour."""

FOUL = 0.06
"""How likely a move that breaks a rule is, beside one that does not."""
UNUSUAL = 0.02
"""The same for what is allowed and seldom done, such as picking up a centre pile to tidy it."""
UNKNOWN = 2e-5
"""The same for what the model has no step for."""
ASTRAY = 0.01
"""The odds that every explanation has the table wrong, just after a step was guessed."""

UNSEEN = 0.2
"""The probability of one more move on a pile while it is hidden for long."""
UNSEEN_SECONDS = 0.8
"""How long a pile must be hidden for that to be at all likely."""
AIR_SECONDS = 0.8
"""How long a card is usually in the air."""
LOST = 0.003
"""The probability that it stays there far longer."""

FRAME_EVIDENCE = 2.0
"""The log-odds, from each plain frame, that a card has been let go on top of its pile."""
HIDDEN_FRAMES = 6.0
"""For how many frames a hand that the detector misses usually hides a pile."""
STILL = 0.01
"""The error in the corners of a card that has not moved, in shares of the card."""
SCATTER_MM = 18.0
"""How far from a pile's middle its cards land."""
UNSEEN_HAND = 0.002
"""How likely it is that the hand which took a card was not seen, beside one that plainly was."""
