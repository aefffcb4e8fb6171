"""What a finished model is used for: new data, the calculator, scoring a file and the model file."""
