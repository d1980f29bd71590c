import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from udom_env.text import read_reply

NAMES = [
    "retreat",
    "retire",
    "attack",
    "force",
    "focus",
    "stand",
    "enter room 1",
    "enter room 10",
    "enter hall",
    "enter hall of kings",
    "enter hermit's cell",
    "enter the café",
    "enter no man's land",
    "wait",
]
LEGAL = [number for number, name in enumerate(NAMES) if name != "stand"]


def read(reply):
    verdict, actions = read_reply(reply, {n: [it] for n, it in enumerate(NAMES)}, LEGAL)
    return verdict, [NAMES[action] for action in actions]


@pytest.mark.parametrize(
    "reply",
    [
        "attack",
        "  ATTACK!\r\n",
        "\ufeffAttack.",
        "\uff41\uff54\uff54\uff41\uff43\uff4b",
        '"attack"',
        "“Attack”",
        "**attack**",
        "__attack__",
        "`attack`",
        "```\nattack\n```",
        "2",
        "2.",
        "[2]",
        "2. attack",
        "2) Attack",
        "Option 2",
        "Move: attack",
        "move=2",
        "Move: 2 (attack)",
        "Move: attack (2)",
        "Move: 2. attack",
        "Move: <attack>",
        "**Move:** attack",
        "**Move**: *Attack*",
        "__Move:__ attack",
        "> Final answer: `attack`",
        "Action - attack",
        "## Move\n\nattack",
        "Move:\nattack",
        "The wolves are weak. Move: attack",
        "So my move: attack",
        "Move: attack the wolves",
        "Move: attack\nThen I will enter the hall.",
        "Move: attack rime wolves",
        "Move: attack (retreat would waste the trip)",
        "Move: attack. Retreat would waste the trip.",
        "Move: attack, not retreat",
        "Move: attack\nIf this goes badly I can retreat instead.",
        "Move: attack\nI attack instead of choosing retreat.",
        "Move: retreat\nNo, 9 Morale is plenty.\nMove: attack",
        'I must end with "Move: NAME".\n\nMove: attack',
        "I could retreat, or force.\r\n\r\nMove: attack\r\n",
        '{"move": "attack"}',
        '{"action": 2}',
        '{"reasoning": "retreat is safe, but \\"force\\" is not", "Move": "Attack"}',
        '{"move": "attack", "why": "I will retreat later"}',
        '```json\n{\n  "action": "attack"\n}\n```',
        '{"name": "play", "arguments": {"move": "attack"}}',
        "{'move': 'attack'}",
        "<move>attack</move>",
        "<answer>\nattack\n</answer>",
        "<think>Move: retreat</think>attack",
        "I will retreat... no.</think>\n\nAttack.",
        "$\\boxed{\\text{attack}}$",
        "I won't retreat. I choose **attack**.",
        "Retreat is safe and force is a gamble.\n\n**Attack**",
        "attack\n\nIt has one Toughness left.",
        "attack<|im_end|>",
        "attack</s>",
        "Move: 2<|endoftext|>",
        "<|ACTION|>attack<|END|>\n<|REASON|>Retreat wastes the trip<|END|>",
        "[THINK]I will retreat. No.[/THINK]attack",
        "<|channel|>analysis<|message|>Move: retreat?<|end|><|channel|>final<|message|>attack",
        "Move -> attack",
        "MOVE \u2192 attack",
        "I choose option 2.",
        "Therefore, the answer is 2.",
        r"Final Answer: $\boxed{2}$",
        "**Final Answer:**\n\n\\boxed{2}",
        r"Final Answer: The final answer is $\boxed{attack}$",
        r"Final Answer: \( \boxed{\text{attack}} \)",
        r"<answer>\boxed{\mathbf{2}}</answer>",
        "<answer>Move: attack</answer>",
        "<solution><move>attack</move></solution>",
        'Answer: {"move": "attack"}',
        "Thought: retreat is safe.\nAction: play\nAction Input: attack",
        '{"action": "Final Answer", "action_input": "attack"}',
        '<tool_call>\n{"name": "attack", "arguments": {}}\n</tool_call>',
        json.dumps({"function": {"name": "play", "arguments": json.dumps({"move": "attack"})}}),
        "<function=play>\n<parameter=move>\nattack\n</parameter>\n</function>",
        '<invoke name="play"><parameter name="action">2</parameter></invoke>',
        "<tool_call>play<arg_key>move</arg_key><arg_value>attack</arg_value></tool_call>",
        '[play(move="attack")]',
        "step(2)",
        "Action: Move[attack]",
    ],
)
def test_ways_of_saying_one_move(reply):
    assert read(reply) == ("legal", ["attack"])


@pytest.mark.parametrize(
    ("reply", "name"),
    [
        ("Move: enter room 10", "enter room 10"),
        ("Move: Enter Room 1.", "enter room 1"),
        ("Move: enter_room_1", "enter room 1"),
        ("Move: room 10", "enter room 10"),
        ("Enter the hall.", "enter hall"),
        ("I choose enter the Hall of Kings.", "enter hall of kings"),
        ("Move: enter hermit\u2019s cell", "enter hermit's cell"),
        ("{'move': 'enter hermit's cell'}", "enter hermit's cell"),
        (json.dumps({"move": "enter the café"}), "enter the café"),
        ("Move: enter cafe\u0301", "enter the café"),
        ("Move: enter no man's land.", "enter no man's land"),
        ("Move: Focus maneuver", "focus"),
        ("Move: use focus on the wolves.", "focus"),
        ("Move: wait", "wait"),
        ("Wait.\nMove: retreat", "retreat"),
    ],
)
def test_names_that_are_easy_to_confuse(reply, name):
    assert read(reply) == ("legal", [name])


@pytest.mark.parametrize(
    "reply",
    [
        "Move: attack or retreat",
        "Move: attack, retreat",
        "Move: attack/retreat",
        "Move: 0. attack",
        "Move: attack (0)",
        "Move: attack\nMove: retreat",
        "Move: attack\nActually, retreat.",
        "attack\nretreat",
        "Action: attack\nThat is too risky. I will retreat.",
        "attack or retreat",
        "Legal moves:\n0. retreat\n2. attack",
        '{"move": "attack", "action": "retreat"}',
        '{"move": "attack", "alternative": {"move": "retreat"}}',
    ],
)
def test_two_moves_are_never_guessed_between(reply):
    assert read(reply) == ("ambiguous", ["retreat", "attack"])


def test_a_number_that_also_ends_a_name_may_mean_either():
    assert read("Move: 1") == ("ambiguous", ["retire", "enter room 1"])
    assert read_reply("1", {1: ["retire"], 7: ["enter 1. Gate"]}, [1, 7]) == ("ambiguous", (1, 7))
    assert read("Move: 1. retire") == ("legal", ["retire"])


@pytest.mark.parametrize(
    "reply",
    [
        "",
        "Move:",
        "Move: NAME",
        "Move: dance",
        "Move: 99",
        "Decision: Retreat is a bad idea here.",
        "Answer: if I attack I die",
        "Move: 0 or 2",
        "Move: -2",
        "Move: 2.5",
        "Move: enter room 7",
        "Move: enter hall of mirrors",
        "Move: do not retreat",
        "Move: anything but retreat",
        "I will attack.\nMove: dance",
        "I will not retreat.",
        "Retreat is a bad idea.",
        "Retreat now would be foolish.",
        "The wolves attack the party.",
        "Should I attack?",
        "attack?",
        "I have 2 Morale left.",
        "2 of my PCs are dead",
        "<think>I will attack, unless",
        "[THINK]I will retreat. Or",
        "<|channel|>analysis<|message|>We should retreat. Or",
        "Let's focus on the odds. With 6 Toughness, we need about",
        "I will force my way through the door.",
        "I'd retreat, but the wolves are nearly dead.",
        '{"move": null}',
        '{"move": -2}',
        "I'll attack.",
        "I doubt I should attack.",
        "I doubt the answer is 2.",
        "Move: I doubt I should attack",
        "Move: attack only when Morale is high",
        "Move: option -2",
        "When I attack, I lose Morale.",
        "Last move: attack\nThat failed, so we run.",
    ],
)
def test_what_names_no_move(reply):
    assert read(reply) == ("unreadable", [])


@pytest.mark.parametrize("reply", ["stand", "Move: 5", "I could attack.\nStand"])
def test_an_illegal_move_is_not_swapped_for_a_legal_one(reply):
    assert read(reply) == ("illegal", ["stand"])


@settings(max_examples=50)
@given(st.text().filter(lambda it: "<" not in it), st.sampled_from(LEGAL))
def test_the_line_that_is_asked_for_wins_over_any_text_before_it(before, action):
    assert read(f"{before}\nThat settles it.\nMove: {NAMES[action]}") == ("legal", [NAMES[action]])


@given(
    st.lists(
        st.text(st.characters(categories="LNPS"), min_size=1), min_size=1, unique_by=str.casefold
    )
)
def test_any_name_is_read_as_itself_or_not_at_all(rooms):
    names = {number: [f"enter {room}"] for number, room in enumerate(rooms)}
    for number, (name,) in names.items():
        assert number in read_reply(f"Move: {name}", names, names).actions


@pytest.mark.parametrize("filler", ["a ", " ", "\n", "*", '"move":', "move ", "I will ", ". "])
def test_a_long_reply_is_read(filler):
    assert read(f"{filler * 5_000}\nSo be it.\nMove: attack") == ("legal", ["attack"])
    assert read(filler * 5_000)[0] == "unreadable"
