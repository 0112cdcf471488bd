"""The figures that the papers print."""

RUBRIC_WAYS = (5, 3, 2)

# Marvaniya et al. 2018, SciEntsBank's unseen answers: macro and weighted F1 for each of the ways.
TABLE_5 = {
    ("reference", None): (0.375, 0.435, 0.405, 0.523, 0.617, 0.635),
    ("multiple", "token"): (0.362, 0.428, 0.446, 0.545, 0.630, 0.647),
    ("multiple", "sentence"): (0.402, 0.474, 0.459, 0.581, 0.673, 0.686),
    ("multiple", "combined"): (0.355, 0.412, 0.455, 0.557, 0.676, 0.688),
    ("rubric", "token"): (0.430, 0.472, 0.545, 0.604, 0.692, 0.703),
    ("rubric", "sentence"): (0.405, 0.459, 0.500, 0.578, 0.676, 0.685),
    ("rubric", "combined"): (0.400, 0.462, 0.501, 0.579, 0.702, 0.712),
}
TABLE_5_OTHERS = {
    "Graph (Ramachandran and Foltz)": (0.372, 0.458, 0.438, 0.567, 0.644, 0.658),
    "MEAD (Ramachandran and Foltz)": (0.379, 0.461, 0.429, 0.554, 0.631, 0.645),
}
TABLE_6 = {
    ("reference", None): (0.497, 0.541, 0.594, 0.672, 0.725, 0.731),
    ("multiple", "token"): (0.578, 0.621, 0.610, 0.681, 0.735, 0.747),
    ("multiple", "sentence"): (0.557, 0.584, 0.627, 0.703, 0.754, 0.766),
    ("multiple", "combined"): (0.557, 0.604, 0.599, 0.682, 0.744, 0.754),
    ("rubric", "token"): (0.579, 0.610, 0.637, 0.710, 0.752, 0.767),
    ("rubric", "sentence"): (0.568, 0.600, 0.621, 0.688, 0.745, 0.756),
    ("rubric", "combined"): (0.579, 0.610, 0.636, 0.719, 0.773, 0.781),
}
TABLE_7 = {
    "token": (0.446, 0.451, 0.545),
    "sentence": (0.459, 0.457, 0.500),
    "combined": (0.455, 0.468, 0.501),
}
TABLE_8_OTHERS = {
    "Sultan et al.": (0.412, 0.487, 0.444, 0.570, 0.677, 0.691),
    "ETS": (0.598, 0.640, 0.647, 0.708, 0.762, 0.770),
    "CoMeT": (0.551, 0.598, 0.640, 0.707, 0.768, 0.773),
    "SoftCardinality": (0.474, 0.537, 0.555, 0.647, 0.715, 0.722),
    "Taghipour and Ng, best": (None, 0.521, None, None, None, 0.670),
    "Taghipour and Ng, tuned": (None, 0.533, None, None, None, 0.712),
}

# Galhardi et al. 2018: each of the test sets, then their mean as printed.
TEST_SETS = (
    ("beetle", "ua"),
    ("beetle", "uq"),
    ("scientsbank", "ua"),
    ("scientsbank", "uq"),
    ("scientsbank", "ud"),
)
TABLE_2 = {
    2: (0.829, 0.774, 0.792, 0.761, 0.758, 0.784),
    3: (0.677, 0.588, 0.702, 0.493, 0.537, 0.595),
    5: (0.570, 0.554, 0.628, 0.420, 0.431, 0.520),
}
TABLE_3 = {
    2: (0.836, 0.785, 0.798, 0.769, 0.758, 0.790),
    3: (0.695, 0.592, 0.744, 0.708, 0.706, 0.687),
    5: (0.683, 0.606, 0.659, 0.557, 0.566, 0.614),
}
TABLE_4 = (0.666, 0.531, 0.524, 0.574)
TABLE_4_OTHERS = {
    "Heilman and Madnani 2013": (0.625, 0.356, 0.434, 0.472),
    "Ott et al. 2013": (0.598, 0.299, 0.252, 0.383),
    "Jimenez et al. 2013": (0.537, 0.492, 0.471, 0.500),
    "Roy et al. 2016": (0.672, 0.518, 0.507, 0.566),
    "Magooda et al. 2016": (0.470, 0.510, 0.460, 0.480),
    "Sultan et al. 2016": (0.582, 0.554, 0.545, 0.560),
}
