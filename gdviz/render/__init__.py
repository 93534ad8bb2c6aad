"""How to show a scene: matplotlib, video, and the player with its JavaScript."""
