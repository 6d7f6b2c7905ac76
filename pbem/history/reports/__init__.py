"""Tell a history to one reader, with only what that reader may know."""
