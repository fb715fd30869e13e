# @package _global_
episodes: 1_500_000
batch_size: 2048  # learns as much from each episode, and faster
