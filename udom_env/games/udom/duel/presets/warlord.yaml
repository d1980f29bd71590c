# A spear against a warlord in mail, who attacks, defends and smashes in turn.
game: duel
hero:
  build: warden
  ranks: {pole-arm: 5, social: 4}
  abilities: [keep at reach, trip, brace]
  armor: mail
foe: warlord
