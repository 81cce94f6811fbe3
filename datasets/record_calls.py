"""Makes the recordings in tablecam/web/static/calls. datasets/README.md credits the voices, and says what it needs.

Usage: python datasets/record_calls.py en_US-ljspeech-medium.onnx
"""

import subprocess
import sys
import tempfile
from pathlib import Path

FOLDER = Path(__file__).parents[1] / "tablecam" / "web" / "static" / "calls"
# eSpeak NG misreads written Arabic, silent letters included, so that is given in its phonemes.
CALLS = {
    "foul": ("That's a foul!", "muX'a:lafah"),  # مخالفة
    "oops": ("Oops! Have another look.", "?int'abihu: _: n'aDRatun ?'uXRa:"),  # انتبهوا، نظرة أخرى
    "race": ("Too late! Take it back.", "f'a:tal ?aw'a:n _: ?'isHabul w'aRaqah"),  # فات الأوان، اسحبوا الورقة
    "stall": ("Nobody can play. Flip!", "taw'aqqafal l'aAib _: ?'iqlibu:"),  # توقف اللعب، اقلبوا
    "shuffle": ("Shuffle the center piles.", "?'iXlit[u: ?awR'a:qal w'asat["),  # اخلطوا أوراق الوسط
    "question": (
        "I have a question. Look at the screen.",
        "A'indi: su?'a:l _: ?'unDuRu: ?'ilaS S'a:Sah",  # عندي سؤال، انظروا إلى الشاشة
    ),
    "win": ("We have a winner for this round!", "f'awzun bildZ'awlah"),  # فوز بالجولة
    "match": ("And that wins the match!", "f'awzun bilmuba:R'a:h"),  # فوز بالمباراة
    "tie": ("It's a tie!", "taA'a:dul"),  # تعادل
    "sorry": ("Sorry, my mistake. Play on.", "A'afwan _: t'a:biAul l'aAib"),  # عفوًا، تابعوا اللعب
    "camera": ("Please check the camera.", "?'ifHas[ul k'a:miRa:"),  # افحصوا الكاميرا
}
TRIMMED = "silenceremove=start_periods=1:start_threshold=-50dB,areverse"


def record(speaker: list[str], words: str, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as folder:
        wave = f"{folder}/call.wav"
        subprocess.run([*speaker, wave], input=words.encode(), check=True)
        sound = ["-af", f"{TRIMMED},{TRIMMED},speechnorm", "-ar", "22050", "-b:a", "40k", "-bitexact"]
        subprocess.run(["ffmpeg", "-v", "error", "-y", "-i", wave, *sound, target], check=True)


if __name__ == "__main__":
    for name, (english, arabic) in CALLS.items():
        record(["piper", "--model", sys.argv[1], "--output-file"], english, FOLDER / "en" / f"{name}.mp3")
        record(["espeak-ng", "-v", "ar", "-s", "140", "--stdin", "-w"], f"[[{arabic} ]]", FOLDER / "ar" / f"{name}.mp3")
