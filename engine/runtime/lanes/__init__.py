"""The compiled executor of rules. It plays many episodes side by side, one in each lane."""
