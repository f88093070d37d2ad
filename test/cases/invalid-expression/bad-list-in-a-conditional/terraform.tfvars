teams = ["shop"]
