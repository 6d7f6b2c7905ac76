"""The service's commands, such as `status` and `away until`. They are the same in every game and by every channel."""
