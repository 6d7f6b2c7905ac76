from pbem.engine import Items, Paragraph, Setup, Story


def test_a_story_drops_empty_headings_and_capitalises_only_its_own_words():
    story = Story(Setup(("Ada", "youssef"), None, None), 0)
    story.begin("Turn 1:")
    story.begin("Turn 2:")
    story.lines.extend([f"{story.who(0)} dug.", f"{story.owner(0)} spade broke.", f"{story.owner(1)} did not."])
    assert story.blocks() == [Paragraph("Turn 2:"), Items(["You dug.", "Your spade broke.", "youssef's did not."])]
