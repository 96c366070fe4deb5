import rparity

test_parity = rparity.parity_tests()
