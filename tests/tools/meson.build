check_tests += ['measure']
