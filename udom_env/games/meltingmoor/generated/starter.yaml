# Delve in generated dungeons under fog. Each game is dealt one level; `udom generate` writes one out.

game: delve-random
