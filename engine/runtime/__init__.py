"""The program that every agent compiles to, and what runs it."""
