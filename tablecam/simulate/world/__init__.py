"""What is filmed: people, cards, a room and a camera, in centimetres. It needs no OpenGL.

The table's top is z = 0 and z points up. The centre piles run along x, and the first player sits towards -y.
"""
