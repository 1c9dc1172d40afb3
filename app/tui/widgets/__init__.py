"""Widgets that several screens share. Users' text reaches them as Content or Text, never as markup."""
