# Input for `grouser sim --input`: from step 300 on, the order to retreat is given.
300: {retreat: true}
