import pickle
import subprocess
import sys

import gymnasium
import numpy as np
import pytest
from gymnasium.spaces import Box, Discrete
from gymnasium.utils.env_checker import check_env

import qraq

PRICED = {"data": "priced", "sentences": [8, 10], "variables": [3, 4]}


@pytest.mark.parametrize("observation", ["tokens", "text"])
@pytest.mark.parametrize("fields", [{"data": "mixed"}, PRICED])
def test_it_passes_check_env(observation, fields):
    check_env(gymnasium.make("qraq:QRAQ-v0", observation=observation, **fields).unwrapped)


def test_it_is_registered_whichever_is_imported_first():
    for imports in ("gymnasium", "qraq, gymnasium"):
        subprocess.run(
            [sys.executable, "-c", f"import {imports}; gymnasium.make('qraq:QRAQ-v0')"], check=True
        )


def test_it_plays_the_problems_of_generate_by_the_same_rules():
    env = gymnasium.make("qraq:QRAQ-v0", data="obj", render_mode="ansi").unwrapped
    rng = np.random.default_rng(0)
    for number, record in enumerate(qraq.generate("obj", 300, seed=7)):
        tokens, info = env.reset(seed=None if number else 7)
        episode, done = qraq.Episode(record), False
        while not done:
            assert episode.game.problem.text(episode.replies) == env.render()
            read = [env.words[token].lower() for token in np.roll(tokens, -1, axis=0).flatten() if token]
            assert [w for w in read if w != "the"] == [
                w.strip(".?") for w in env.render().lower().split() if w != "the"
            ]
            allowed = {*record["truth"], *episode.game.problem.rooms} - set(episode.replies)
            assert {env.actions[action] for action in np.flatnonzero(info["action_mask"])} == allowed
            action = rng.choice(np.flatnonzero(info["action_mask"])) if rng.random() < 0.6 else 0
            tokens, reward, terminated, truncated, info = env.step(action)
            done = terminated or truncated
            assert (reward, done) == episode.step(env.actions[action])[1:]
        assert info["complete"] == episode.outcome.complete


def test_a_pickled_copy_goes_on_alike():
    env = gymnasium.make("qraq:QRAQ-v0", observation="text")
    env.reset(seed=1)
    copy = pickle.loads(pickle.dumps(env))
    assert [env.reset()[0] for _ in range(300)] == [copy.reset()[0] for _ in range(300)]


@pytest.mark.parametrize("observation", ["tokens", "text"])
def test_sync_and_async_vectors_agree(observation):
    seen = []
    for mode in ("sync", "async"):
        envs = gymnasium.make_vec("qraq:QRAQ-v0", 2, vectorization_mode=mode, observation=observation)
        steps = [envs.reset(seed=3)[0], *(envs.step(np.array([0, 21]))[0] for _ in range(12))]
        envs.close()
        seen.append(np.array(steps))
    assert np.array_equal(*seen)
    assert not np.array_equal(seen[0][0], seen[0][-1])


def test_the_turn_limit_truncates_and_an_answer_terminates():
    env = gymnasium.make("qraq:QRAQ-v0", data="loc_tiny").unwrapped
    env.reset(seed=0)
    *earlier, last = (env.step(0) for _ in range(env.episode.turns_left))
    assert not any(step[2] or step[3] for step in earlier)
    assert last[1:4] == (-5.05, False, True)
    env.reset()
    assert env.step(len(env.actions) - 1)[2:4] == (True, False)


def test_a_dataset_without_costs_keeps_its_spaces():
    env = gymnasium.make("qraq:QRAQ-v0", data="alias")
    assert (env.observation_space, env.action_space) == (Box(0, 56, (13, 9), np.int64), Discrete(26))


def test_the_best_plan_pays_the_costs_shown_and_is_fully_efficient():
    env, answers = gymnasium.make("qraq:QRAQ-v0", verdicts=True, **PRICED).unwrapped, set()
    for number, record in enumerate(qraq.generate(count=40, seed=3, **PRICED)):
        observation, info = env.reset(seed=None if number else 3)
        shown = {name: cost for name, cost in zip(env.actions, observation["costs"], strict=False) if cost}
        assert shown == {name: record["costs"].get(name, 1) for name in record["truth"]}
        assert {env.actions[a] for a in np.flatnonzero(info["action_mask"]) if "$" in env.actions[a]} == set(
            shown
        )
        while best := env.episode.game.solution.plan(env.episode.revealed).best:
            assert env.step(env.actions.index(best[0]))[1] == pytest.approx(-0.05 * shown[best[0]])
        answers.add(record["answer"])
        assert env.action_masks()[env.actions.index(record["answer"])]
        _, reward, _, _, info = env.step(env.actions.index(record["answer"]))
        assert (reward, info["efficiency"], info["ending"]) == (1, 1, "right")
    assert "cannot tell" in answers
