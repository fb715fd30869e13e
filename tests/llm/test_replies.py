import pytest
from hypothesis import given
from hypothesis import strategies as st

from qraq import Episode
from qraq.llm.replies import read_reply, spoken

STORY = (
    "Ada is in the living room. Ben is in the living room. Cleo is in the hall. "
    "$v goes from the living room to the attic. $w goes from the hall to the attic. "
    "Where is Ada? GT. $v = Ada"
)
ANSWERS = r"""
ANSWER attic
The Attic.
**Final Answer:**⏎ANSWER attic
**Final Answer:**⏎attic
Final answer: ANSWER attic
ANSWER _attic_
__ANSWER__: 'attic'
ANSWER “the attic”
ANSWER \boxed{attic}
ANSWER $\boxed{\text{attic}}$
ANSWER $attic$
She moves.⏎\[⏎\boxed{attic}⏎\]
\boxed{\text{ANSWER attic}}
### ANSWER attic
> 1. ANSWER: <attic>
✅ ANSWER attic 🎉
ANSWER (attic)
ANSWER = attic
ANSWER in the attic
<answer>attic</answer>
She moves. <answer>⏎ANSWER attic⏎</answer>
{"answer": "attic"}
```text⏎ANSWER attic⏎```
So she is there. ANSWER attic
So she is there. Answer: attic
$v must be Ada, so ANSWER attic
She moves.⏎The answer is the attic.
ANSWER attic (since $v is Ada)
ANSWER attic⏎I hope that helps!
ANSWER attic⏎ANSWER Attic
ANSWER FORMAT⏎ANSWER attic
I will not QUERY $v.⏎ANSWER attic
ANSWER attic<|im_end|>
ANSWER attic</s>
ANSWER attic<end_of_turn>
<think>ANSWER hall</think>⏎Answer: the attic
ANSWER hall</think>ANSWER attic
[THINK]QUERY $v[/THINK]ANSWER attic
<seed:think>ANSWER hall</seed:think>ANSWER attic
<|begin_of_thought|>ANSWER hall<|end_of_thought|>ANSWER attic
I used QUERY $v.⏎ANSWER attic
She is not in the hall, so ANSWER attic
I don't need to ask: ANSWER attic
I will ANSWER attic.⏎That settles it.
ANSWER: Ada is in the attic.
ANSWER ~~hall~~ attic<br>
[ANSWER]attic[/ANSWER]
"""
QUERIES = r"""
QUERY $v
$V
I need to know more.⏎**Query:** `\$v`.
Answer depends on $v.⏎QUERY $v
QUERY $v⏎Answer depends on it.
Answer uncertain.⏎QUERY $v
If it is Ada, she moves.⏎The answer is the attic.⏎QUERY $v
If $v is Ada, ANSWER attic⏎QUERY $v
- attic⏎- hall⏎QUERY $v
- QUERY $v
QUERY $v$
QUERY \($v\)
QUERY v
QUERY: who is $v?
QUERY $v to settle the answer
ASK <$v>
<query>$v</query>
<answer>QUERY $v</answer>
Final answer: QUERY $v
I cannot tell yet, so QUERY $v
It is either the attic or the hall, so QUERY $v
There is no need to QUERY $w.⏎QUERY $v
QUERY $v⏎Then I can ANSWER the question.
"""
UNREADABLE = """
Answer uncertain.
Answer: unknown
ANSWER unknown
ANSWER <room>
ANSWER
ANSWER hall or attic
ANSWER hall, attic
ANSWER hall/attic
ANSWER attic (or the hall)
ANSWER not the hall
ANSWER hall⏎ANSWER attic
ANSWER hall. ANSWER attic
ANSWER hall; ANSWER attic
Answer: hall⏎Answer: attic
ANSWER attic⏎ANSWER hall or attic
QUERY $v⏎ANSWER attic
QUERY $v⏎QUERY $w
QUERY $v $w
QUERY $v (and $w)
QUERY attic
I should not ANSWER attic
There is no need to QUERY $w.
If $v is Ada: ANSWER attic
QUERY $v⏎On second thoughts I will ANSWER attic
So she is there. ANSWER hall⏎ANSWER attic
ANSWER: Ben is in the attic.
ANSWER maybe
hall⏎attic
It is in the attic, I think
The answer is the attic. No, wait.
<think>⏎ANSWER attic⏎no, wait
<think>hm</think>ANSWER attic<think>or not
<think>ANSWER attic</think>
"""
OTHERS = {
    "ANSWER moon": ("answer", "moon"),
    "Answer: cellar": ("answer", "cellar"),
    "ANSWER the Living Room.": ("answer", "living room"),
    "QUERY $zz": ("query", "$zz"),
    "": None,
    **dict.fromkeys(
        ("ANSWER cannot tell", "Cannot tell.", "ANSWER: can\u2019t tell", 'ANSWER "CANNOT_TELL"'),
        ("answer", "cannot tell"),
    ),
}


@pytest.fixture(scope="module")
def episode():
    return Episode(STORY)


@pytest.mark.parametrize(
    ("replies", "move"), [(ANSWERS, ("answer", "attic")), (QUERIES, ("query", "$v")), (UNREADABLE, None)]
)
def test_reading_a_reply(replies, move, episode):
    read = {reply: read_reply(reply.replace("⏎", "\r\n"), episode) for reply in replies.strip().splitlines()}
    assert {reply: found for reply, found in read.items() if found != move} == {}


def test_answers_and_variables_that_the_story_lacks(episode):
    assert {reply: read_reply(reply, episode) for reply in OTHERS} == OTHERS


@given(st.sampled_from(ANSWERS.strip().splitlines()), st.sampled_from(["QUERY $w", "ANSWER hall"]))
def test_a_second_move_always_spoils_the_first(episode, reply, other):
    reply = reply.replace("⏎", "\n")
    assert read_reply(f"{reply}\n{other}", episode) in (None, read_reply(other, episode))


@given(st.text("QUERYANSWER <>/$v_*\\{}().\n\ud800think", max_size=60))
def test_any_text_can_be_read(episode, reply):
    move = read_reply(reply, episode)
    assert move is None or move.verb in ("query", "answer")


def test_private_reasoning_is_not_spoken():
    assert spoken("<think>secret</think>\nQUERY $v<|im_end|>") == "QUERY $v"
