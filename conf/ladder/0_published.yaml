# @package _global_
# Nothing added.
{}
