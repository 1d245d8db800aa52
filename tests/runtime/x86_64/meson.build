check_tests += 'x86_64/instruction_end'
check_tests += 'x86_64/native_leaf'
check_tests += 'x86_64/store_stub'
