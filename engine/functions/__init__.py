"""The functions that programs compute with: one record for each, from which all that runs or prints them is made."""
