"""The numbers in a map of what each pixel shows."""

ROOM = 0
FIRST_CARD = 1
"""Card i of the scene is FIRST_CARD + i."""
FIRST_THING = 200
FIRST_PERSON = 240
"""Person p has three numbers from FIRST_PERSON + LIMBS * p: the trunk and head, the right arm, and the left arm."""
LIMBS = 3
