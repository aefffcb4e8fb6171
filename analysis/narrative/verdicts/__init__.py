"""The rules that turn figures into findings. Each weighs size as well as chance.

benchmarks/conclusions.py shows how often they fire when they should, and when they should not.
"""
