"""Two short stories, written for these tests, whose sentences translate each other one to one."""

import pytest

BAKERY = [
    ("Mrs. Gao opened her bakery in the spring of 1998.", "高太太的面包店是1998年春天开张的。"),
    ("She had only one oven and very little money.", "她只有一台烤炉，钱也很少。"),
    ("Every morning she got up at four to knead the dough.", "每天早上她四点起床揉面。"),
    ("The first customer was a postman who had lost his way.", "第一位顾客是一个迷了路的邮递员。"),
    ("He bought two buns and promised to come back.", "他买了两个小面包，答应下次再来。"),
    ("Within a month the whole street knew the shop.", "不到一个月，整条街都知道了这家店。"),
    ("Her son left university to help with the accounts.", "她的儿子离开大学，回来帮忙管账。"),
    ("They often quarrelled about the price of butter.", "他们常常为黄油的价格争吵。"),
    ("A flood ruined the cellar in the third year.", "第三年，一场洪水毁了地窖。"),
    ("The neighbours carried the flour upstairs, sack by sack.", "邻居们把面粉一袋一袋地扛上了楼。"),
    ("Now there are six branches in the city.", "如今城里已经有六家分店。"),
    ("She still refuses to write down the recipe.", "她至今不肯把配方写下来。"),
]
COMET = [
    (
        "Astronomers discovered the comet with a telescope in Chile.",
        "天文学家用智利的一台望远镜发现了这颗彗星。",
    ),
    ("Its nucleus is made of ice and dust.", "它的彗核由冰和尘埃组成。"),
    ("The tail always points away from the sun.", "彗尾总是背向太阳。"),
    ("One orbit takes about eight hundred years.", "它绕轨道一周大约需要八百年。"),
    ("A probe will be launched to collect samples.", "一个探测器将被发射去采集样本。"),
    ("Engineers worry that the landing may fail.", "工程师担心着陆可能失败。"),
    ("Radio signals need forty minutes to reach the earth.", "无线电信号需要四十分钟才能到达地球。"),
    ("Scientists hope to learn where the oceans' water came from.", "科学家希望弄清海洋里的水从何而来。"),
    ("The results will be shared with every country.", "研究结果将与所有国家共享。"),
    ("Schools are invited to suggest a name for the mission.", "各学校受邀为这次任务取名。"),
]


@pytest.fixture
def bakery():
    return tuple(map(list, zip(*BAKERY, strict=True)))


@pytest.fixture
def comet():
    return tuple(map(list, zip(*COMET, strict=True)))
