# Imported from Watabou's One Page Dungeon, with seed 1.
# What was guessed:
# - Portcullises and steel doors open only from their far side.
# - The last room, room A, holds the vast toad and a hoard.
# - The export has no numbers: all Power, Toughness, harm and treasure are guesses. Notes decide
#   what they can, and dice stocked 5 of the 6 rooms and the wandering monsters.

game: delve
format: 1
title: The Old Ice Cellar
description: "Lately a vast toad has made its lair here. It is overrun with frost imps."
party: {size: 4, morale: 12}  # `udom new delve FILE` shows the other rules
trips: 3
reward: {goal: 5}

encounters:
  chance: 1/6  # guessed
  table:
    cellar rats: 1
    frost imps: 1

monsters:
  vast toad: {power: 2, toughness: 6, force: -1, focus: 2, flow: -1}
  cellar rats: {power: 1, toughness: 2, force: -1, flow: 2}
  pale crawler: {power: 1, toughness: 2, force: -1, focus: 2, flow: -1}
  frost imps: {power: 1, toughness: 3, force: -1, flow: 2}

rooms:
  room 1:
    at: [2, 0]
    description: "A writing on the wall: THE KEY IS A LIE."
    entrance: true
    monster: cellar rats  # guessed
    treasure: 2  # guessed
    doors:
      - room 2
      - {to: room 3, secret: true}
      - room 4
  room 2:
    at: [8, 0]
    description: "A squat gate with two keyholes to the east."
    monster: pale crawler  # guessed
    doors:
      - room 4
      - {to: room A, key: [bone key, key 2]}  # gate
  room 3:
    at: [2, 4]
    description: "A rear entrance into the cellar. A wet box holds a bone key."
    monster: frost imps  # guessed
    treasure: 3  # guessed
    gives: [bone key]
  room 4:
    at: [6, 4]
    description: "A key locked in a mechanical safe."
    obstacle: {harm: 1, force: -1, flow: 2}
    gives: [key 2]
    doors: [room 5]
  room 5:
    at: [8, 4]
    description: "A damp trunk containing gems."
    obstacle: {harm: 2, force: -1, focus: 2, flow: -1}  # guessed
    treasure: 3
    feat: true  # guessed
  room A:
    at: [10, 0]
    goal: true
    monster: vast toad  # guessed
    treasure: 6  # guessed
