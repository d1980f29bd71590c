# A thousand generated dungeons of ten rooms under fog, and a thousand more held out.
game: delve-random
format: 1
