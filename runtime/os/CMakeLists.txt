fg_layer(os fg_base)
