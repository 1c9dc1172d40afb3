"""Mutation and crossover, most of them as productions of a grammar."""
