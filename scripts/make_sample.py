# /// script
# requires-python = ">=3.11"
# dependencies = ["av", "huggingface-hub", "numpy", "piper-tts>=1.3,<2"]
# ///
"""Rebuild the bundled sample, an invented meeting read by three public-domain Piper voices.

uv run --script scripts/make_sample.py
"""

import re
from pathlib import Path

import av
import numpy as np
from huggingface_hub import hf_hub_download
from piper import PiperVoice

FOLDER = Path(__file__).resolve().parents[1] / "talktree/sample"
RATE = 22050
SENTENCE_PAUSE, TURN_PAUSE, TOPIC_PAUSE = 0.25, 0.55, 1.2
VOICES = {
    "1": "en/en_GB/cori/high/en_GB-cori-high.onnx",
    "2": "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx",
    "3": "en/en_US/john/medium/en_US-john-medium.onnx",
}
HEADER = """\
WEBVTT - Harbor Bikes spring planning

NOTE
This meeting is synthetic. Its people and its company are invented, and its voices
are Piper's public-domain cori, ljspeech and john.
"""
# A line is a turn, and a blank line is a change of topic.
MEETING = """\
1 Good morning, and welcome to the spring planning meeting for Harbor Bikes. I'm Hannah, and I run operations. Today we have the new stations, the budget, the battery problem, prices and hiring. Since we have someone new, let's do quick introductions.
2 Hi, I'm Maria, and I look after finance.
3 Hello, my name is Daniel. I joined last month to lead the workshop.

1 Thanks, Daniel. Let's start with the new stations. The city has approved twelve new stations along the river, which takes us from 40 stations to 52. We had planned to open them on April 7. Daniel, can we still make that date?
3 I'm afraid not. The docks have arrived, but the stations at the university and the ferry terminal have no power yet. The electric company can't connect them until the middle of April.
2 Could we open the other ten stations first?
3 We could, but we expect those two stations to bring half of the new riders. I would rather open them all together.
1 I agree, one launch is easier to explain. So we have decided to move the launch to April 28. I will send the new launch date to the city by Friday.

1 Next is the budget. Maria, where do we stand?
2 The budget for this year is 480,000 dollars, and we have spent 130,000 so far. The new stations will cost 216,000 dollars, which is 18,000 more than we planned, because the price of steel went up. The good news is that the city gave us a transport grant of 50,000 dollars.
3 Does the grant cover the extra cost?
2 No, the grant can only be spent on safety. To keep the budget balanced, I propose that we cut the advertising budget from 45,000 to 27,000 dollars. I don't want to touch the emergency reserve.
1 That makes sense. New stations are their own advertising. We agreed, then, to cut advertising and keep the reserve.
2 Good. I will send the revised budget to the board by March 14.

1 Thank you, Maria. Now the battery problem. Daniel, what did you find?
3 We tested all 300 electric bikes, and 64 of them have batteries that fail in cold weather. A healthy battery lasts about 40 miles, and these stop after 15. All the bad batteries came in one shipment last October. Water gets in through a cracked seal and damages the cells.
2 Is there any risk of fire?
3 The risk is low, and nobody has been hurt. Even so, I took those bikes off the street on Monday. The batteries are still under warranty, so the supplier will replace them for free, but delivery takes six weeks.
1 Six weeks is a long time. Can we do anything before then?
3 We can rent 30 spare batteries for 2,000 dollars a month.
2 That counts as safety, so the grant can pay for it.
1 Then let's rent the spare batteries. Daniel, please file the warranty claim this week.
3 Yes, I will file the claim tomorrow.

1 That brings us to prices. Maria, you wanted to change the monthly pass.
2 I did. The monthly pass has cost 15 dollars for three years, and we lose money on every member who rides daily. I think we should raise the price to 19 dollars in May. With 4,000 members, that would bring in 16,000 dollars more each month.
3 I disagree, Maria. Riders have had a whole winter of broken bikes, and this is the worst moment to raise prices. In our last survey, a third of the students said they would cancel if the pass cost more.
2 People always say that in surveys. When we raised the price of a single ride, we lost only three percent of our riders.
3 But single rides are mostly tourists. Students count every dollar, and they can take the bus.
1 You both have a point. What if students keep the old price, and everyone else pays 18 dollars from July, once the bikes are fixed?
2 I still think July is too late, but I can live with it.
3 That works for me.
1 Then it's decided. The monthly pass goes up to 18 dollars on July 1, and the student pass stays at 15.

1 The last topic is hiring for the summer. Daniel, how is the workshop coping?
3 Not very well. We have four mechanics, and a repair now takes nine days on average. I want to bring that down to three days, and for that I need two more mechanics.
2 We can afford two mechanics from May to September, but not all year.
3 Summer contracts are fine. The technical college has some good apprentices who are looking for work.
1 Good, so we will hire two mechanics for the summer. Daniel will post the job ads by March 21. We still don't know who will repair bikes on weekends, so let's leave that question open until next time.

1 Let me sum up. I will tell the city about the new launch date. Maria will send the revised budget to the board. Daniel will file the warranty claim and post the job ads. Our next meeting is on March 25 at ten o'clock. Thank you both.
2 Thanks, Hannah.
3 Thanks, everyone. See you then.
"""  # noqa: E501


def load_voice(name: str) -> PiperVoice:
    model, config = (hf_hub_download("rhasspy/piper-voices", file) for file in (name, f"{name}.json"))
    return PiperVoice.load(model, config)


def sentences():
    """Yield each sentence with its speaker and the pause before it."""
    for topic in MEETING.split("\n\n"):
        pause = TOPIC_PAUSE
        for turn in topic.splitlines():
            speaker, said = turn.split(" ", 1)
            for sentence in re.split(r"(?<=[.?!]) ", said):
                yield speaker, sentence, pause
                pause = SENTENCE_PAUSE
            pause = TURN_PAUSE


def stamp(samples: int) -> str:
    minutes, seconds = divmod(round(samples / RATE, 3), 60)
    return f"00:{minutes:02.0f}:{seconds:06.3f}"


def write_mp3(sound: np.ndarray, path: Path) -> None:
    frame = av.AudioFrame.from_ndarray(sound[None], format="flt", layout="mono")
    frame.sample_rate = RATE
    with av.open(str(path), "w") as file:
        # At a constant bit rate browsers seek exactly.
        stream = file.add_stream("libmp3lame", rate=16000, layout="mono", bit_rate=24000)
        file.mux([*stream.encode(frame), *stream.encode(None)])


def main() -> None:
    voices = {speaker: load_voice(name) for speaker, name in VOICES.items()}
    sounds, blocks, end = [], [HEADER], 0
    for speaker, sentence, pause in sentences():
        silence = np.zeros(round(pause * RATE), np.float32)
        speech = np.concatenate([chunk.audio_float_array for chunk in voices[speaker].synthesize(sentence)])
        start, end = end + len(silence), end + len(silence) + len(speech)
        sounds += [silence, 0.8 * speech]
        blocks.append(f"{stamp(start)} --> {stamp(end)}\n<v Speaker {speaker}>{sentence}</v>\n")
    write_mp3(np.concatenate([*sounds, np.zeros(RATE // 2, np.float32)]), FOLDER / "meeting.mp3")
    (FOLDER / "meeting.vtt").write_text("\n".join(blocks), encoding="utf-8")


if __name__ == "__main__":
    main()
