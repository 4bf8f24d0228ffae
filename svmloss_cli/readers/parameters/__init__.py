"""The inputs beside the examples: W, b, costs, a user's gradient and the model file."""
