# @package _global_
episodes: 4_000_000
batch_size: 2048  # learns as much from each episode, and faster
