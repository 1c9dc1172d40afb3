"""Programs of rules in the form that the kernels breed and play."""
