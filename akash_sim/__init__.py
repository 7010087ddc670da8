"""Would an Akash provider bid on this SDL, at what price, and if not, why?"""
