"""How each platform names things. A reader lists the pieces that it recognises at the top of a download."""
