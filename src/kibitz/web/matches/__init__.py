"""Matches in the app. Each module uses only those before it.

hosting, hosted      who has which seat; a match at one moment, with its hosting
index, files         the database of hostings and summaries; the saved games
dealer, session      the bots and the clock; one match in memory, and how it changes
store                all the matches
proposals            taking back and ending, by consent
visit, view          one person's dealings with a match; all that they are told of it
starting, reading, play, seats, events, rounds      the routes
"""
