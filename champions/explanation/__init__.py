"""Why an agent did what it did at one step, and which earlier step is to blame. Texts count steps from 1."""
