"""The values that the stages hand each other. They read and write nothing."""
