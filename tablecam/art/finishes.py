"""What is done to a deck besides its design: it is worn, printed white on black, or kept in sleeves."""

import cv2
import numpy as np

from tablecam.art.paint import blank, blend, resized
from tablecam.art.rng import Rng
from tablecam.picture import Picture


def on_black(rng: Rng, card: Picture) -> Picture:
    """Paper and black ink change places. The paper may be a deep colour, the white silver or gold, the red pink."""
    colours = card.astype(np.float32)
    pink = rng.random()
    lightness = cv2.cvtColor(card, cv2.COLOR_BGR2HLS)[..., 1] * (1 - pink)
    lightness += cv2.cvtColor(colours, cv2.COLOR_BGR2GRAY) * pink
    metal = np.array(rng.colour((0.1, 0.15), (0, rng.choice([0, 0, 0.1, 0.6])), (0.75, 1))) / 255
    floor = np.array(rng.colour(value=(0.2, 0.55))) if rng.chance(0.3) else np.full(3, rng.uniform(0, 35))
    turned = (colours + 255 - 2 * lightness[..., None]).clip(0, 255)
    return np.asarray(floor + turned * metal * (1 - floor / 255), np.uint8)


def worn(rng: Rng, card: Picture) -> Picture:
    """Faded ink that has rubbed off in places, grime towards the edges, and creases."""
    height, width = card.shape[:2]
    paper = np.median(card[8:-8, 4:8].reshape(-1, 3), 0)
    rubbed = rng.clouds(width, height, 60, 80) * 0.5 + rng.clouds(width, height, 5, 7) * 0.5
    loss = (rng.uniform(0, 0.25) + (rubbed - rng.uniform(0.7, 1.6)).clip(0, 0.6))[..., None]
    inside = cv2.blur(np.pad(np.ones((height - 8, width - 8), np.float32), 4), (15, 15))
    grime = 1 - (1 - inside) * rng.uniform(0, 0.3) * (1 + rng.clouds(width, height, 6, 8) / 2)
    card = ((card + (paper - card) * loss) * grime[..., None]).clip(0, 255).astype(np.uint8)
    creases = np.zeros((height, width), np.uint8)
    for _ in range(rng.choice([0, 0, 1, 3])):
        start, end = (
            (rng.randrange(width), rng.choice([0, height])),
            (rng.choice([0, width]), rng.randrange(height)),
        )
        cv2.line(creases, start, end, (rng.randint(30, 130),), 1, cv2.LINE_AA)
    blend(card, blank(width, height, tuple(paper * rng.choice([0.6, 1]))), creases)
    return np.asarray(card)


def sleeved(deck: Rng, rng: Rng, card: Picture) -> Picture:
    """A rim of plastic, clear or coloured, and a haze with streaks of light. `deck` decides what all cards share."""
    height, width = card.shape[:2]
    rim, spare = deck.randint(3, 7), deck.randint(0, 8)
    colour = deck.colour() if deck.chance(0.6) else deck.colour(saturation=(0, 0.1), value=(0.5, 0.9))
    sleeve, top = blank(width, height, colour), rim + rng.choice([0, spare])
    sleeve[top : top + height - 2 * rim - spare, rim:-rim] = resized(card, width - 2 * rim, height - 2 * rim - spare)
    streaks = (rng.clouds(width, height, rng.randint(3, 9), 3) - rng.uniform(0.5, 2)).clip(0, 1)
    blend(sleeve, blank(width, height, (245, 245, 245)), 255 * (deck.uniform(0, 0.15) + 0.5 * streaks))
    return sleeve
