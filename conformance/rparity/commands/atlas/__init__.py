"""The atlas, and `rparity explain`: pages made from the declarations and recordings that the tests use."""
