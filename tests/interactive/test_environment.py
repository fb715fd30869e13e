import pickle
import subprocess
import sys

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

import qraq


@pytest.mark.parametrize("observation", ["tokens", "text"])
def test_it_passes_check_env(observation):
    check_env(gymnasium.make("qraq:QRAQ-v0", data="mixed", observation=observation).unwrapped)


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
            assert episode.prompt.endswith(env.render())
            read = [env.words[token].lower() for token in np.roll(tokens, -1, axis=0).flatten() if token]
            assert [w for w in read if w != "the"] == [
                w.strip(".?") for w in env.render().lower().split() if w != "the"
            ]
            allowed = {*record["truth"], *episode.game.problem.rooms} - set(episode.replies)
            assert {env.actions[action] for action in np.flatnonzero(info["action_mask"])} == allowed
            action = rng.choice(np.flatnonzero(info["action_mask"])) if rng.random() < 0.6 else 0
            tokens, reward, done, _, info = env.step(action)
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
