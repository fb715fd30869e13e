# @package _global_
# The default recipe. Each rung below is the one above it, less the departure that names that one.
recipe: ablation
