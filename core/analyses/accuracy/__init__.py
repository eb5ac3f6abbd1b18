"""What does rewording cost in right answers? (AUGMENT)"""
