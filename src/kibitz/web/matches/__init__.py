"""Matches in the app. Each module uses only those before it.

hosting, hosted     who has which seat; a match at one moment, with its hosting
index, files        the database of hostings and summaries; the saved games
proposals, dealer   taking back and ending, by consent; the bots and the clock
session, store      one match in memory, and how it changes; all the matches
visit, view         one person's dealings with a match; all that they are told of it

The routes are in starting, reading, play, seats, events and rounds.
"""
