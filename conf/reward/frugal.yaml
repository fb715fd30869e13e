# No curriculum, and a query that is cheap enough for settling the answer to pay.
# conf/tuned/reward fits it to each dataset's costs.
right: 1.0
wrong: -5.0
query: -0.05
curriculum: null
