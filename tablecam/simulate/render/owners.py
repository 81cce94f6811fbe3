"""The numbers in a map of what each pixel shows."""

ROOM = 0
FIRST_CARD = 1
"""Card i of the scene is CARD + i."""
FIRST_THING = 200
FIRST_PERSON = 240
"""Person p is PERSON + LIMBS * p for their trunk and head, one more for their right arm, and two for their left."""
LIMBS = 3
