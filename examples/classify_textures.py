"""Trains and tests a classifier on a folder with a subfolder for each class.

python classify_textures.py FOLDER
"""

import sys
from pathlib import Path

from sklearn.model_selection import GridSearchCV, train_test_split
from sklearn.pipeline import Pipeline
from sklearn.svm import LinearSVC

import lbpkit
from lbpkit.sklearn import TextureTransformer

paths = lbpkit.find_images(sys.argv[1])
classes = [Path(path).parent.name for path in paths]
train, test, train_classes, test_classes = train_test_split(
    paths, classes, stratify=classes, random_state=0
)

pipeline = Pipeline([("features", TextureTransformer()), ("classifier", LinearSVC(C=10))])
search = GridSearchCV(pipeline, {"features__descriptor": ["texture", "texture-ri"]}, cv=3)
search.fit(train, train_classes)
print(f"descriptor: {search.best_params_['features__descriptor']}")
print(f"accuracy on unseen images: {search.score(test, test_classes):.0%}")
