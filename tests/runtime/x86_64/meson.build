check_tests += 'x86_64/instruction_end'
